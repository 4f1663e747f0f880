S Omar does waiting not for the train .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S he bringss six egg at home .
A 1 2|||R:SPELL|||brings|||REQUIRED|||-NONE-|||0

S Omar does does not finish an email .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Do the driver an finish email ?
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S He is waiting for the the doctor .
A 3 4|||R:SPELL|||fors|||REQUIRED|||-NONE-|||0
A 4 5|||U:DET||||||REQUIRED|||-NONE-|||0

S The cousin are a very happy today .
A 2 3|||R:VERB:SVA|||is|||REQUIRED|||-NONE-|||0
A 3 4|||U:DET||||||REQUIRED|||-NONE-|||0
A 6 7|||R:NOUN:NUM|||todays|||REQUIRED|||-NONE-|||0

S students Her lives in Paris .
A 0 2|||R:WO|||Her students|||REQUIRED|||-NONE-|||0

S Emma bring four phones every week !
A 1 2|||R:VERB:SVA|||brings|||REQUIRED|||-NONE-|||0
A 6 7|||R:PUNCT|||.|||REQUIRED|||-NONE-|||0

S The sister will sell an apple at Tuesday .
A 2 2|||M:PUNCT|||,|||REQUIRED|||-NONE-|||0
A 4 5|||R:SPELL|||ans|||REQUIRED|||-NONE-|||0
A 6 7|||R:PREP|||on|||REQUIRED|||-NONE-|||0

S teachers My work in London .
A 0 2|||R:WO|||My teachers|||REQUIRED|||-NONE-|||0

S why does David borrow a ticket ? ?
A 6 7|||U:PUNCT||||||REQUIRED|||-NONE-|||0

S He need to sit in very the car car .
A 5 6|||U:ADV||||||REQUIRED|||-NONE-|||0
A 7 8|||U:NOUN||||||REQUIRED|||-NONE-|||0

S must You wash four spoons on Thursday .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Yesterday her drivers walked to the the office .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Last year my uncles go to airport .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S the drivers borrowed a expensive Ticket last night .
A 0 1|||R:ORTH|||The|||REQUIRED|||-NONE-|||0
A 3 4|||R:OTHER|||an expensive|||REQUIRED|||-NONE-|||0
A 5 6|||R:ORTH|||ticket|||REQUIRED|||-NONE-|||0
A 6 6|||M:PUNCT|||,|||REQUIRED|||-NONE-|||0

S His uncle has an old camera .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S You waited the taxi the this morning .
A 2 2|||M:PREP|||for|||REQUIRED|||-NONE-|||0
A 4 5|||U:DET||||||REQUIRED|||-NONE-|||0

S Yesterday the brother carried a ticket .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Omar takes four cameras day every .
A 2 3|||R:SPELL|||fours|||REQUIRED|||-NONE-|||0
A 3 5|||R:WO|||day cameras|||REQUIRED|||-NONE-|||0

S The brother finishes four book every week
A 4 5|||R:NOUN:NUM|||books|||REQUIRED|||-NONE-|||0
A 6 7|||R:OTHER|||Week .|||REQUIRED|||-NONE-|||0

S My student does not four spoons .
A 4 4|||M:VERB|||wash|||REQUIRED|||-NONE-|||0
A 5 6|||R:ORTH|||Spoons|||REQUIRED|||-NONE-|||0

S His , uncles are waiting at the train nows .
A 1 2|||U:PUNCT||||||REQUIRED|||-NONE-|||0
A 3 5|||R:WO|||waiting are|||REQUIRED|||-NONE-|||0
A 5 6|||R:PREP|||for|||REQUIRED|||-NONE-|||0
A 8 9|||R:MORPH|||now|||REQUIRED|||-NONE-|||0

S Last Emma week ate a cake .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Omar does not listen to the the teacher
A 2 3|||U:ADV||||||REQUIRED|||-NONE-|||0
A 6 8|||R:WO|||teacher the|||REQUIRED|||-NONE-|||0
A 8 8|||M:PUNCT|||.|||REQUIRED|||-NONE-|||0

S I do not write five . essays
A 5 7|||R:WO|||essays .|||REQUIRED|||-NONE-|||0

S We an onion after work .
A 1 1|||M:VERB|||bring|||REQUIRED|||-NONE-|||0

S David carries a old Chair every day .
A 2 3|||R:DET|||an|||REQUIRED|||-NONE-|||0
A 4 5|||U:NOUN||||||REQUIRED|||-NONE-|||0
A 6 6|||M:NOUN|||day|||REQUIRED|||-NONE-|||0

S Yesterday Clara took an expensive .
A 5 5|||M:NOUN|||thes|||REQUIRED|||-NONE-|||0

S We waited in the taxi yesterday .
A 2 3|||R:PREP|||for|||REQUIRED|||-NONE-|||0

S to The brothers wants to an buy egg .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S last you washed a Cup .
A 0 1|||R:OTHER|||Last year|||REQUIRED|||-NONE-|||0
A 4 5|||R:ORTH|||cup|||REQUIRED|||-NONE-|||0

S They sometimes sell a pear .
A 5 6|||U:PUNCT||||||REQUIRED|||-NONE-|||0

S My friend bought bought two oranges a last year .
A 2 3|||U:VERB||||||REQUIRED|||-NONE-|||0
A 6 7|||U:DET||||||REQUIRED|||-NONE-|||0

S His very brother finishes five the articles every morning .
A 1 2|||U:ADJ||||||REQUIRED|||-NONE-|||0
A 3 3|||M:VERB|||finishes|||REQUIRED|||-NONE-|||0
A 5 6|||U:DET||||||REQUIRED|||-NONE-|||0

S Why do Is bringing very an old lamp ?
A 2 3|||R:OTHER|||I|||REQUIRED|||-NONE-|||0
A 3 4|||R:VERB:FORM|||bring|||REQUIRED|||-NONE-|||0
A 4 5|||U:ADV||||||REQUIRED|||-NONE-|||0

S His students go to the The market after after work .
A 5 6|||R:ORTH|||the|||REQUIRED|||-NONE-|||0
A 7 8|||U:PREP||||||REQUIRED|||-NONE-|||0

S He borrows A ticket at home .
A 2 3|||R:ORTH|||a|||REQUIRED|||-NONE-|||0

S Maria six articles lasts week .
A 1 1|||M:VERB|||wrote|||REQUIRED|||-NONE-|||0
A 3 4|||R:MORPH|||last|||REQUIRED|||-NONE-|||0

S Why does her doctor writing two poems ? ?
A 4 5|||R:VERB:FORM|||write|||REQUIRED|||-NONE-|||0
A 7 8|||U:PUNCT||||||REQUIRED|||-NONE-|||0

S he does not eat an orange .
A 0 1|||R:ORTH|||He|||REQUIRED|||-NONE-|||0

S Why does Omar write ans article ?
A 4 5|||R:SPELL|||an|||REQUIRED|||-NONE-|||0

S is David finishing book now .
A 0 2|||R:WO|||David is|||REQUIRED|||-NONE-|||0
A 3 3|||M:DET|||a a|||REQUIRED|||-NONE-|||0

S Omar usually drives to the beach .
A 1 2|||R:ADV|||normally|||REQUIRED|||-NONE-|||0

S David must takes a plate tomorrow .
A 2 3|||R:VERB:FORM|||take|||REQUIRED|||-NONE-|||0

S Her uncle has an unusual bag .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Yesterday he brought small umbrella . .
A 3 3|||M:DET|||a|||REQUIRED|||-NONE-|||0
A 5 6|||U:PUNCT||||||REQUIRED|||-NONE-|||0

S We sold three three cake last week .
A 2 3|||U:OTHER||||||REQUIRED|||-NONE-|||0
A 4 5|||R:NOUN:NUM|||cakes|||REQUIRED|||-NONE-|||0

S David are very busy .
A 1 2|||R:VERB:SVA|||is|||REQUIRED|||-NONE-|||0
A 4 4|||M:NOUN|||today|||REQUIRED|||-NONE-|||0

S Does Peter wait for The the taxi ?
A 4 5|||U:DET||||||REQUIRED|||-NONE-|||0

S My neighbour wants to eat biscuit ten .
A 5 6|||U:NOUN||||||REQUIRED|||-NONE-|||0
A 7 7|||M:NOUN|||biscuits|||REQUIRED|||-NONE-|||0

S This morning my friend eats a a banana .
A 4 5|||R:VERB:TENSE|||ate|||REQUIRED|||-NONE-|||0
A 5 6|||U:DET||||||REQUIRED|||-NONE-|||0

S He bring very an orange day every .
A 1 2|||R:VERB:SVA|||brings|||REQUIRED|||-NONE-|||0
A 2 3|||U:ADV||||||REQUIRED|||-NONE-|||0
A 5 7|||R:WO|||every day|||REQUIRED|||-NONE-|||0

S His friends , never wait of the doctor .
A 2 3|||U:PUNCT||||||REQUIRED|||-NONE-|||0
A 5 6|||R:PREP|||for|||REQUIRED|||-NONE-|||0

S She She always takes takes ten ticket .
A 0 1|||U:PRON||||||REQUIRED|||-NONE-|||0
A 3 4|||U:VERB||||||REQUIRED|||-NONE-|||0

S I doess not sell two keys !
A 1 2|||R:VERB|||do|||REQUIRED|||-NONE-|||0
A 6 7|||R:PUNCT|||.|||REQUIRED|||-NONE-|||0

S I has ans expensive chair chair .
A 1 2|||R:VERB:SVA|||have|||REQUIRED|||-NONE-|||0
A 2 3|||R:SPELL|||an|||REQUIRED|||-NONE-|||0
A 4 5|||U:NOUN||||||REQUIRED|||-NONE-|||0

S I brought two pears last .
A 1 3|||R:WO|||two brought|||REQUIRED|||-NONE-|||0
A 5 5|||M:NOUN|||night|||REQUIRED|||-NONE-|||0

S My neighbour walkeds to park this morning .
A 2 3|||R:SPELL|||walked|||REQUIRED|||-NONE-|||0
A 3 3|||M:PREP|||to|||REQUIRED|||-NONE-|||0
A 4 4|||M:DET|||the|||REQUIRED|||-NONE-|||0

S His friend a drives to the the beach every week . .
A 2 3|||U:DET||||||REQUIRED|||-NONE-|||0
A 5 6|||U:DET||||||REQUIRED|||-NONE-|||0
A 10 11|||U:PUNCT||||||REQUIRED|||-NONE-|||0

